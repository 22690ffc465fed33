// Keeps a page as a reload would show it. A push names only the topics that changed. If the page
// follows one ([data-topics]) it fetches itself, and if only its frame does, just the frame. Then
// it swaps each [data-live] region that differs and that no one is using.

const HEARTBEAT_MS = 15_000;
const PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 5_000;
const SIGNED_OUT = 4401;
const EVERYTHING = "everything";
const COUNT_IN_TITLE = /^(\(\d+\) )?/;

const badge = document.getElementById("connection");
const pushed = new Set();
const served = new WeakMap();
let socket, fetching, postponed, heard;
let failures = 0;
let moves = 0;

function show(state) {
  if (badge.textContent === state) return;
  badge.textContent = state;
  badge.className = `tag ${state === "Live" ? "live" : "down"}`;
  document.getElementById("down").hidden = state !== "Reconnecting";
  document.getElementById("signed-out").hidden = state !== "Signed out";
}

function announce(name, detail) {
  document.dispatchEvent(new CustomEvent(`live:${name}`, { detail }));
}

// Call it when new regions have come into the page, before anything changes them.
export function remember() {
  for (const region of document.querySelectorAll("[data-live]")) {
    if (!served.has(region)) served.set(region, region.outerHTML);
  }
}

export function tell(message) {
  if (socket.readyState === WebSocket.OPEN) socket.send(message);
}

function inUse(region) {
  const selection = getSelection();
  const selected = !selection.isCollapsed && selection.containsNode(region, true);
  const filledIn = [...region.querySelectorAll("option")].some((o) => o.selected !== o.defaultSelected);
  return selected || filledIn || region.matches(":active, :has(select:focus)");
}

// A tick stands for what its box held when it was made, whatever has come since.
export function tickAgain(boxes) {
  for (const { id, checked, value } of boxes) Object.assign(document.getElementById(id) ?? {}, { checked, value });
}

export function replaceKeepingPlace(region, fresh) {
  const focused = region.contains(document.activeElement) && document.activeElement.id;
  const open = [...region.querySelectorAll("details[open]")].map((details) => details.id);
  const boxes = [...region.querySelectorAll("[type=checkbox]")].filter((box) => box.checked !== box.defaultChecked);
  region.replaceWith(fresh);
  remember();
  // No fetch brings these again.
  for (const part of region.querySelectorAll("[data-stays]")) document.getElementById(part.id)?.replaceWith(part);
  for (const id of open) document.getElementById(id)?.toggleAttribute("open", true);
  tickAgain(boxes);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

export function liveUrl() {
  return document.querySelector("[data-live-url]")?.dataset.liveUrl ?? location.href;
}

// A page's own frame may take in more than the counters, as the workspace's takes in its list.
const frameUrl = () => [...document.querySelectorAll("[data-frame-url]")].at(-1).dataset.frameUrl;

// Where to fetch what has been pushed, if this page shows any of it.
function staleUrl() {
  const isPushed = (topics) => [EVERYTHING, ...topics.split(" ")].some((topic) => pushed.has(topic));
  const follows = (name) => [...document.querySelectorAll(`[${name}]`)].some((el) => isPushed(el.getAttribute(name)));
  if (follows("data-topics")) return liveUrl();
  return follows("data-frame-topics") ? frameUrl() : null;
}

async function catchUp(url) {
  const isWhole = url !== frameUrl();
  if (isWhole || pushed.has(EVERYTHING)) postponed = false;
  pushed.clear();
  // The sign-in page is not fetched, since it could replace the token of one that is open.
  const headers = { "X-Live": document.hidden ? "hidden" : "1" };
  const response = await fetch(url, { headers, cache: "no-store", redirect: "manual" });
  if (response.type === "opaqueredirect") return show("Signed out");
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // Another ticket has been opened meanwhile, and must get nothing of this one's.
  if (url !== (isWhole ? liveUrl() : frameUrl())) return pushed.add(EVERYTHING);
  const [count] = page.title.match(COUNT_IN_TITLE);
  document.title = isWhole ? page.title : document.title.replace(COUNT_IN_TITLE, count);
  for (const region of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(region.id);
    if (!fresh || !region.isConnected || fresh.outerHTML === served.get(region)) continue;
    if (inUse(region)) {
      postponed = true;
    } else {
      announce("swapping", region);
      replaceKeepingPlace(region, fresh);
      announce("swapped", fresh);
    }
  }
}

// One fetch at a time, and one more if anything was pushed meanwhile. On a desk that is never
// quiet the pauses grow, since every open page is fetching too.
async function followPushes() {
  if (fetching) return;
  fetching = true;
  for (let pause = PAUSE_MS, url; !moves && (url = staleUrl()); pause = Math.min(pause * 1.25, LONGEST_PAUSE_MS)) {
    await catchUp(url).catch(() => {}); // The next heartbeat tries again.
    await new Promise((resume) => setTimeout(resume, pause));
  }
  if (!moves) pushed.clear();
  fetching = false;
}

export function refresh(topics = []) {
  for (const topic of topics.length ? topics : [EVERYTHING]) pushed.add(topic);
  return followPushes();
}

// Someone waits for this fetch, so no other competes with it. Pushes are kept for the page that it brings.
export function ahead(fetched) {
  moves++;
  const onceDrawn = () => {
    moves--;
    followPushes();
  };
  return fetched.finally(() => setTimeout(onceDrawn));
}

function connect() {
  heard = true;
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/live/`);
  socket.onopen = () => {
    failures = 0;
    show("Live");
    announce("connected");
    refresh();
  };
  socket.onmessage = ({ data }) => {
    heard = true;
    const [kind, ...topics] = data.split(" ");
    if (kind === "refresh") refresh(topics);
    else announce("viewers", JSON.parse(data.replace("viewers ", "")));
  };
  socket.onclose = ({ code }) => (code === SIGNED_OUT ? show("Signed out") : reconnect());
}

function reconnect() {
  if (badge.textContent === "Signed out") return;
  show("Reconnecting");
  announce("viewers", {});
  // A refused socket doesn't say why. The page does, if the session has ended.
  if (failures) refresh();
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

for (const released of ["selectionchange", "pointerup", "focusout"]) {
  document.addEventListener(released, () => postponed && refresh());
}
remember();
connect();
setInterval(beat, HEARTBEAT_MS);
