// A click in a web page's outline chooses its reviews. The form previews itself on any change.
const form = document.querySelector("form.import-form");

function choose(selector) {
  const field = form.elements.selector;
  field.value = selector;
  field.focus({ preventScroll: true });
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

form?.addEventListener("click", ({ target, shiftKey }) => {
  const chosen = target.closest("[data-selector]")?.dataset.selector;
  if (chosen === undefined) return;
  // With no selector yet, the reviews that were found are what is added to.
  const found = [...form.querySelectorAll(".outline-row.review button")].map((block) => block.dataset.selector);
  const typed = form.elements.selector.value.trim();
  const earlier = typed && typed !== "-" ? [typed] : found;
  const isAdded = shiftKey && target.closest(".outline-row");
  choose(isAdded ? [...new Set([...earlier, chosen])].join(", ") : chosen);
});

// Enter would start the import, unseen.
form?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target.name !== "selector" || event.isComposing) return;
  event.preventDefault();
  choose(event.target.value);
});
