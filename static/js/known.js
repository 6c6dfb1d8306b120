// Says beside a term of the entry form, as it is typed, that the bank has it already.

const { known, entry } = document.querySelector("script[data-known]").dataset;
const asking = new WeakMap();

async function check(field) {
  asking.get(field)?.abort();
  asking.set(field, new AbortController());
  const { signal } = asking.get(field);
  await new Promise((resolve) => setTimeout(resolve, 150));
  const language = field.form.elements[field.name.replace(/text$/, "language")].value;
  const address = `${known}?${new URLSearchParams({ language, text: field.value, entry })}`;
  // It is only a hint, so one that cannot be fetched is left out.
  const answer = await fetch(address, { signal, redirect: "error" })
    .then((response) => (response.ok ? response.text() : ""))
    .catch(() => "");
  if (!signal.aborted) hintOf(field).innerHTML = answer;
  hintOf(field).hidden = !hintOf(field).firstElementChild;
}

function hintOf(field) {
  const row = field.closest(".term-row");
  if (!row.querySelector(".known")) row.querySelector(".main").insertAdjacentHTML("afterend", '<div class="known" role="status" hidden></div>');
  return row.querySelector(".known");
}

document.addEventListener("input", ({ target }) => {
  if (target.matches("[name^=terms-]:is([name$=-text], [name$=-language])")) check(target.closest(".term-row").querySelector("[name$=-text]"));
});

if (!entry) for (const field of document.querySelectorAll(".term-row [name$=-text]")) if (field.value) check(field);
