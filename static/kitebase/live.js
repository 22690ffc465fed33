// Keeps a page as a reload would show it. A push says only that something changed: the page
// fetches itself, and swaps each [data-live] region that differs and that no one is using.

const HEARTBEAT_MS = 15_000;
const PAUSE_MS = 200;
const SIGNED_OUT = 4401;

const badge = document.getElementById("connection");
const served = new WeakMap();
let socket, fetching, wanted, postponed, heard;
let failures = 0;

function show(text, kind) {
  if (badge.textContent === text) return;
  badge.textContent = text;
  badge.className = `tag ${kind}`;
}

function remember() {
  for (const region of document.querySelectorAll("[data-live]")) {
    if (!served.has(region)) served.set(region, region.outerHTML);
  }
}

function inUse(region) {
  const selection = getSelection();
  const selected = !selection.isCollapsed && selection.containsNode(region, true);
  const filledIn = [...region.querySelectorAll("option")].some((o) => o.selected !== o.defaultSelected);
  return selected || filledIn || region.matches(":active, :has(select:focus)");
}

function swap(region, fresh) {
  const focused = region.contains(document.activeElement) && document.activeElement.id;
  const open = [...region.querySelectorAll("details[open]")].map((details) => details.id);
  region.replaceWith(fresh);
  remember();
  for (const id of open) document.getElementById(id)?.toggleAttribute("open", true);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  fresh.dispatchEvent(new Event("live:swapped", { bubbles: true }));
}

async function catchUp() {
  const url = document.querySelector("[data-live-url]")?.dataset.liveUrl ?? location.href;
  const response = await fetch(url, { headers: { "X-Live": "1" }, cache: "no-store" });
  if (response.redirected) return show("Signed out", "down");
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  document.title = page.title;
  for (const region of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(region.id);
    if (!fresh || fresh.outerHTML === served.get(region)) continue;
    if (inUse(region)) postponed = true;
    else swap(region, fresh);
  }
}

// One fetch at a time, and one more if anything was pushed meanwhile.
async function refresh() {
  wanted = true;
  if (fetching) return;
  fetching = true;
  while (wanted) {
    wanted = postponed = false;
    await catchUp().catch(() => {}); // The next heartbeat tries again.
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
  }
  fetching = false;
}

function connect() {
  heard = true;
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/live/`);
  socket.onopen = () => {
    failures = 0;
    show("Live", "live");
    refresh();
  };
  socket.onmessage = () => {
    heard = true;
    refresh();
  };
  socket.onclose = ({ code }) => (code === SIGNED_OUT ? show("Signed out", "down") : reconnect());
}

function reconnect() {
  show("Reconnecting", "down");
  setTimeout(connect, Math.min(500 * 2 ** failures++, 5000));
}

// A socket can die without closing, as when a laptop sleeps.
function beat() {
  if (socket.readyState !== WebSocket.OPEN) return;
  if (heard) {
    heard = false;
    socket.send("beat");
  } else {
    socket.onclose = null;
    socket.close();
    reconnect();
  }
}

// These forms are on every page, and must not cost anyone what they are typing there.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-in-place]")) return;
  event.preventDefault();
  const body = new FormData(form, event.submitter);
  const response = await fetch(form.action, { method: "POST", body, headers: { "X-Live": "1" } }).catch(() => null);
  if (response?.status !== 204) return location.reload();
  if (form.popover) form.hidePopover();
  form.reset();
  refresh();
});

for (const released of ["selectionchange", "pointerup", "focusout"]) {
  document.addEventListener(released, () => postponed && refresh());
}
remember();
connect();
setInterval(beat, HEARTBEAT_MS);
