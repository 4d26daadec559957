import { fill, find, showCase } from "./dom.js";

/** Say in a dialog why its call failed. */
export function showFailure(dialog, { problem, detail }) {
  fill(dialog, { detail });
  showCase(dialog, ["login", "offline", "server"].includes(problem) ? problem : "refused");
}

/** Show `{problem, detail}` from a failed call, or nothing for null. */
export function showTrouble(trouble) {
  const notice = fill(find("#trouble"), { detail: trouble?.detail });
  notice.hidden = !trouble;
  showCase(notice, trouble?.problem);
}
