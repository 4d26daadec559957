// Waits for the statistics job, then reloads the page unless the user has started to use it.
const counting = document.querySelector("[data-counting]");
let inUse = false;
for (const event of ["pointerdown", "keydown"]) addEventListener(event, () => (inUse = true));

async function isCounting() {
  try {
    const reply = await fetch(counting.dataset.counting);
    if (reply.status === 401) inUse = false; // The reload leads to the login.
    return reply.ok ? (await reply.json()).counting : reply.status >= 500;
  } catch {
    return true; // The job continues. Ask again when the connection is back.
  }
}

async function poll(delay) {
  if (await isCounting()) return setTimeout(poll, delay, Math.min(delay * 1.3, 5000));
  if (!inUse) return location.reload();
  counting.hidden = true;
  document.querySelector("[data-counted]").hidden = false;
}

poll(300);
