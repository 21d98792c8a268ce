// The outcome of the person's last command, shown where they gave it. If that place is gone, it moves to what held it.
const note = document.createElement("output");
note.className = "note";
note.tabIndex = -1;
let place = [];

// Fills an element with a command's outcome: the server's HTML, or an error.
export function fill(element, { html, error }) {
  element.classList.toggle("bad", Boolean(error));
  element.classList.toggle("prose", Boolean(error));
  if (error) element.textContent = error.trim();
  else element.innerHTML = html ?? "";
}

export function showNote(outcome, where = []) {
  note.remove();
  place = outcome?.html || outcome?.error ? where : [];
  if (place.length > 0) fill(note, outcome);
  keepNote();
}

export function keepNote() {
  const holder = place.find((node) => node.isConnected && node.id);
  if (!holder) return;
  // In the bar, a note beside its button would move the buttons.
  const home = holder.closest("header") ?? holder;
  if (note.parentNode !== home) home.append(note);
  note.classList.toggle("adrift", home !== place[0] && home.nodeName !== "HEADER" && home.offsetHeight > innerHeight / 2);
  if (document.activeElement === document.body) note.focus({ preventScroll: true });
}
