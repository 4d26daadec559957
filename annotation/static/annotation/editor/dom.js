// All visible text is in the templates. Scripts only select, copy and fill in those elements.

export const find = (selector, root = document) => root.querySelector(selector);
export const findAll = (selector, root = document) => [...root.querySelectorAll(selector)];
export const config = JSON.parse(find("#config").textContent);

/** Put each value, as text, in the descendants with that `data-slot`. */
export function fill(root, values) {
  for (const [name, value] of Object.entries(values)) {
    for (const slot of findAll(`[data-slot="${name}"]`, root)) slot.textContent = value ?? "";
  }
  return root;
}

export function copy(template, values = {}) {
  return fill(find(`#${template}-template`).content.firstElementChild.cloneNode(true), values);
}

/** Show the child whose `data-case` is `name`, and hide the other cases. */
export function showCase(root, name) {
  for (const child of findAll(":scope > [data-case]", root)) {
    child.hidden = child.dataset.case !== name;
  }
}

/** Run `actions[name]` with the button when one with that `data-action` is pressed. */
export function onActions(root, actions) {
  root.addEventListener("click", (event) => {
    const button = event.target.closest("[data-action]");
    actions[button?.dataset.action]?.(button);
  });
}

export function withKey(button, key, sign = key) {
  const hint = find("kbd", button);
  hint.textContent = sign ?? "";
  hint.hidden = !key;
  if (key) button.dataset.key = key;
  else delete button.dataset.key;
  return button;
}

export const action = (name, root = document) => find(`[data-action="${name}"]`, root);
