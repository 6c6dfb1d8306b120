// Behaviour that any page can ask for with a data attribute.

document.addEventListener("click", async (event) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(event.target)) menu.open = false;
  }
  const copier = event.target.closest("[data-copy]");
  if (copier) {
    const field = document.getElementById(copier.dataset.copy);
    field.select();
    await navigator.clipboard.writeText(field.value);
    copier.textContent = copier.dataset.copied;
  }
});

// After Back or a reload, browsers put old values into the fields by position, though the rows may since have moved.
// Chromium saves none if it is told so before the page is left. Firefox has by now put them in, so they are undone.
const returned = ["back_forward", "reload"].includes(performance.getEntriesByType("navigation")[0]?.type);
for (const form of document.querySelectorAll("form[method=post], form[hx-post]")) {
  form.setAttribute("autocomplete", "off");
  if (returned) HTMLFormElement.prototype.reset.call(form);
}

document.addEventListener("change", (event) => {
  if (event.target.matches("[data-submit]")) event.target.form.requestSubmit();
});

document.addEventListener(
  "submit",
  (event) => {
    const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
    if (question && !confirm(question)) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  true,
);

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.querySelector("details.menu[open]")?.removeAttribute("open");
  // By position as well as by character, for Arabic and Russian layouts.
  const slash = event.key === "/" || (event.code === "Slash" && !event.shiftKey);
  const search = document.querySelector("[data-search]");
  if (slash && search && !event.ctrlKey && !event.metaKey && !event.target.closest("input, textarea, select")) {
    event.preventDefault();
    search.focus();
    search.select();
  }
});

// Signing in again changes the CSRF token, so the cookie's is sent. The page's own tells the server of a repeat.
document.addEventListener("htmx:configRequest", ({ detail: { headers, formData } }) => {
  headers["Termbank-Page"] = formData.get("csrfmiddlewaretoken") ?? headers["X-CSRFToken"];
  headers["X-CSRFToken"] = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? headers["X-CSRFToken"];
  formData.delete("csrfmiddlewaretoken");
});

// A request that fails in the background must not pass unseen.
function showFailure(event, reason) {
  if (event.target.closest("[data-own-errors]")) return;
  for (const toast of document.querySelectorAll("[data-failure]")) toast.hidden = toast.dataset.failure !== reason;
}

document.addEventListener("htmx:sendError", (event) => showFailure(event, "offline"));
document.addEventListener("htmx:responseError", (event) =>
  showFailure(event, event.detail.xhr.status === 401 ? "signed-out" : "error"),
);
document.addEventListener("htmx:afterRequest", (event) => event.detail.successful && showFailure(event, null));
