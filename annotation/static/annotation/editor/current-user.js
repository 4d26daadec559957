// A browser's tabs share one login. This page stops while another user is logged in.
import { find, findAll } from "./dom.js";

const notice = find("#stopped");

export const isStopped = () => notice?.hidden === false;

export function setStopped(stopped) {
  notice.hidden = !stopped;
  find("#working").hidden = stopped;
  if (stopped) for (const dialog of findAll("dialog[open]")) dialog.close();
}
