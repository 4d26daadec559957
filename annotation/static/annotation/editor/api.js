import { config } from "./dom.js";
import { setStopped } from "./current-user.js";

export const TIMEOUT_MS = 15000;

// Read for each request: logging in again, in any tab, changes the token.
function csrfToken() {
  const prefix = `${config.csrfCookie}=`;
  const cookie = document.cookie.split("; ").find((pair) => pair.startsWith(prefix));
  return cookie?.slice(prefix.length) ?? "";
}

function problemOf(status) {
  if (status === 401) return "login";
  if (status === 403) return "forbidden";
  if (status === 409) return "conflict";
  return [400, 404, 413].includes(status) ? "refused" : "server";
}

/** POST `body`, or GET without one. Returns `{data}` or `{problem, detail}`, and never throws. */
export async function call(path, body) {
  let response;
  try {
    response = await fetch(config.api + path, {
      method: body ? "POST" : "GET",
      headers: {
        Accept: "application/json",
        "Content-Type": "application/json",
        "X-CSRFToken": csrfToken(),
        "X-Page-Owner": config.owner,
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
  } catch {
    return { problem: "offline" };
  }
  // A Wi-Fi login page also returns 200, so only JSON counts as a reply.
  const data = await response.json().catch(() => null);
  if (data?.code === "other_user") setStopped(true);
  else if (data && response.status !== 401) setStopped(false);
  if (response.ok) return data ? { data } : { problem: "offline" };
  return { problem: problemOf(response.status), detail: data?.detail };
}
