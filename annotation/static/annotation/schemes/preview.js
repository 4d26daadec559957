// The real editor, drawn by the server for the scheme as it now stands.
const DELAY_MS = 250;

export class Preview {
  #timer;
  #latest;

  /** `pointAt(where)` is called with a fault's path, or none, and gives the place in the form's words. */
  constructor(root, csrfToken, pointAt) {
    Object.assign(this, { root, csrfToken, pointAt, notice: root.querySelector(".notice"), stage: root.lastElementChild });
  }

  /** Waits for a pause in typing. */
  update(values) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#load(values), DELAY_MS);
  }

  async #load(values) {
    this.#latest = values;
    const request = { method: "POST", body: new URLSearchParams(values), headers: { "X-CSRFToken": this.csrfToken } };
    const reply = await fetch(this.root.dataset.url, request).then((response) => response.json()).catch(() => ({}));
    if (this.#latest !== values) return;
    this.notice.hidden = Boolean(reply.html);
    const place = this.pointAt(reply.where ?? "");
    const detail = place ? reply.detail.replace(reply.where, () => place) : reply.detail;
    this.notice.textContent = reply.html ? "" : detail ?? this.root.dataset.failure;
    this.stage.inert = !reply.html;
    if (reply.html) this.#draw(reply.html);
  }

  /** A new frame adds nothing to the browser's history. The old one stays until it has loaded. */
  #draw(html) {
    const frame = Object.assign(document.createElement("iframe"), { title: this.root.dataset.title, srcdoc: html });
    frame.addEventListener("load", () => {
      while (frame.previousElementSibling) frame.previousElementSibling.remove();
      const page = frame.contentDocument.documentElement;
      const fit = () => (frame.style.height = `${page.offsetHeight + 1}px`);
      new frame.contentWindow.ResizeObserver(() => requestAnimationFrame(fit)).observe(page);
    });
    this.stage.append(frame);
  }
}
