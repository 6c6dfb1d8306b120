// The keys of the Duplicates page. They go by position, so that they work on Arabic and Russian layouts too.

const pairs = [...document.querySelectorAll(".pair")];
const PLACE = "duplicates-place";
let current, sent;

function choose(pair) {
  current?.classList.remove("current");
  current = pair;
  pair.classList.add("current");
}

document.addEventListener("focusin", ({ target }) => target.closest(".pair") && choose(target.closest(".pair")));

// After an answer, the pair that takes its place is the current one.
document.addEventListener("submit", () => {
  sent = true;
  sessionStorage.setItem(PLACE, pairs.indexOf(current));
});
addEventListener("pageshow", () => (sent = false));

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input:not([type=radio])")) return;
  const code = /^[a-z]$/i.test(event.key) ? `Key${event.key.toUpperCase()}` : event.code;
  const step = { KeyJ: 1, KeyK: -1 }[code];
  if (step) pairs[pairs.indexOf(current) + step]?.focus();
  else if (!event.repeat && !sent) (code === "KeyU" ? document : current)?.querySelector(`[data-key="${code}"]`)?.click();
});

const place = Number(sessionStorage.getItem(PLACE));
sessionStorage.removeItem(PLACE);
if (pairs.length) {
  choose(pairs[Math.max(0, Math.min(place, pairs.length - 1))]);
  current.focus({ preventScroll: place <= 0 || !!document.querySelector(".notice.error") });
}
