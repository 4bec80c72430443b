// Keeps a table of grades up to date, replacing only the cells that changed so that focus stays put.
const REFRESH_MS = 2000;
const cellsOf = (root) => [...root.querySelectorAll("#live td")];

async function refresh() {
  const reply = await fetch(location.href);
  if (!reply.ok) return;
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  const [before, after] = [cellsOf(document), cellsOf(fresh)];
  if (before.length !== after.length) {
    document.getElementById("live").replaceWith(fresh.getElementById("live"));
    return;
  }
  before.forEach((cell, index) => {
    if (cell.innerHTML === after[index].innerHTML) return;
    after[index].classList.add("changed");
    cell.replaceWith(after[index]);
  });
}

async function poll() {
  // A stopped server is tried again at the next turn.
  if (!document.hidden) await refresh().catch(() => {});
  setTimeout(poll, REFRESH_MS);
}

setTimeout(poll, REFRESH_MS);
