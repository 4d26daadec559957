/** Counts the seconds for which the page is in view. */
export class Stopwatch {
  constructor() {
    this.start();
    document.addEventListener("visibilitychange", () => this.start(this.seconds));
  }

  start(seconds = 0) {
    this.earlier = seconds;
    this.since = document.hidden ? null : performance.now();
  }

  get seconds() {
    const running = this.since === null ? 0 : (performance.now() - this.since) / 1000;
    return Math.round((this.earlier + running) * 100) / 100;
  }
}
