// Gives, as JSON, what each selector finds.
(selectors) =>
  JSON.stringify(
    selectors.map((selector) => {
      const found = document.querySelectorAll(selector);
      const first = found[0];
      return {
        selector,
        count: found.length,
        text: first?.textContent.replace(/\s+/g, " ").trim(),
        value: first?.value,
        checked: first?.checked,
        visible: first?.checkVisibility({ visibilityProperty: true }) ?? false,
        attributes: first && Object.fromEntries([...first.attributes].map((a) => [a.name, a.value])),
      };
    }),
  )
