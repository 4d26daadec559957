// Pages load so fast that the second half of a double click can land on the next page's button.
// This is no module, as it must listen before that page is drawn.
addEventListener("click", (event) => {
  if (!event.detail) return; // From the keyboard.
  const [x, y, now] = [event.screenX, event.screenY, Date.now()];
  const [lastX, lastY, then] = JSON.parse(sessionStorage.getItem("last-click") ?? "[]");
  sessionStorage.setItem("last-click", JSON.stringify([x, y, now]));
  const isSecond = event.detail > 1 || (now - then < 500 && Math.hypot(x - lastX, y - lastY) < 5);
  const button = event.target.closest("button, input");
  if (isSecond && button?.form && button.type === "submit") event.preventDefault();
}, true);
addEventListener("input", () => sessionStorage.removeItem("last-click"), true);
