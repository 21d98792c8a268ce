// Hides the rows, findings and runs that the filters leave out. Without scripts, the report shows all.
const filters = document.querySelector(".filters");
const entries = [...document.querySelectorAll("[data-entry]")];
const [words, failing] = filters.querySelectorAll("input, select");

function filter() {
  const wanted = words.value.trim().toLowerCase();
  for (const entry of entries) {
    const dimensions = entry.dataset.failing?.split(" ");
    const fails = failing.value === "" || (failing.value === "any" ? dimensions : dimensions?.includes(failing.value));
    entry.hidden = !fails || !entry.dataset.entry.toLowerCase().includes(wanted);
  }
}

filters.hidden = entries.length === 0;
filters.addEventListener("input", filter);

// A case in a matrix leads to its runs.
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const run = link && document.getElementById(link.hash.slice(1));
  for (let fold = run; fold; fold = fold.parentElement.closest("details")) fold.open = true;
});
