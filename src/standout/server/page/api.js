// Calls to the server. Every failure becomes an Error whose message can be shown as it is.

async function call(url, options = {}) {
  let response;
  try {
    response = await fetch(url, options);
  } catch {
    options.signal?.throwIfAborted();
    throw new Error("the server cannot be reached; is it still running?");
  }
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  const message = body.detail ?? `the server answered with status ${response.status}`;
  throw Object.assign(new Error(message), { status: response.status });
}

export async function get(path) {
  return (await call(path)).json();
}

/** Send a photo. `query` is an object or a list of pairs. */
export async function post(path, photo, query, signal) {
  const url = `v1/${path}?${new URLSearchParams(query)}`;
  const response = await call(url, { method: "POST", body: photo, signal });
  const blob = await response.blob();
  const json = blob.type === "application/json" ? JSON.parse(await blob.text()) : null;
  signal?.throwIfAborted();
  const timing = response.headers.get("Server-Timing") ?? "";
  const milliseconds = Number(timing.match(/detect;dur=([\d.]+)/)?.[1]);
  return { blob, json, milliseconds, firstUse: timing.includes("first-use") };
}
