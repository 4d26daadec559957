import { fill, find, showCase } from "./dom.js";

/** Show in a dialog why its request failed. */
export function showDialogError(dialog, { problem, detail }) {
  fill(dialog, { detail });
  showCase(dialog, ["login", "offline", "server"].includes(problem) ? problem : "refused");
}

/** Show `{problem, detail}` from a failed call, or nothing for null. */
export function showError(error) {
  const notice = fill(find("#error"), { detail: error?.detail });
  notice.hidden = !error;
  showCase(notice, error?.problem);
}
