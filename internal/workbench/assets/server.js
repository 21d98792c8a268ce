// Talks to toolpact serve. The token is kept for the browser's other tabs on this address.
const asPerson = () => ({ "X-Toolpact-Token": localStorage.getItem("token") ?? "" });

// The token leaves the address bar at once, since agents are told the page's URL.
export function takeToken() {
  if (!location.hash) return;
  localStorage.setItem("token", location.hash.slice(1));
  history.replaceState(null, "", location.pathname + location.search);
}

// Waits for a version other than the one that the page has. It is undefined if none came.
export async function readState(have, signal) {
  const query = new URLSearchParams(location.search);
  query.set("have", have);
  if (document.hidden) query.set("hidden", "");
  const response = await fetch(`/api/state?${query}`, { headers: asPerson(), signal });
  return response.status === 204 ? undefined : response.json();
}

async function send(route, body, headers) {
  const response = await fetch(`/api/${route}`, { method: "POST", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// Returns the outcome of a person's command as HTML, or an error as text.
export const post = (route, body) =>
  send(route, body, asPerson()).catch((error) => ({ error: error instanceof TypeError ? "toolpact serve does not answer." : error.message }));

// An agent's call never holds the token.
export const call = (body) => send("call", body);
