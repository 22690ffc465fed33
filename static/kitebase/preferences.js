// This browser's preferences. They are cookies, so that the server draws the first paint right.

const A_YEAR = 365 * 24 * 60 * 60;

export function preference(name) {
  return document.cookie.match(new RegExp(`(?:^|; )${name}=([^;]*)`))?.[1] ?? "";
}

export function prefer(name, value) {
  document.cookie = `${name}=${value}; path=/; max-age=${A_YEAR}; samesite=lax`;
  document.documentElement.dataset[name] = value;
}

for (const control of document.querySelectorAll("[data-preference]")) {
  const { preference: name, unchecked } = control.dataset;
  if (control.type === "checkbox") control.checked = preference(name) === control.value;
  else control.value = preference(name);
  control.addEventListener("change", () => {
    prefer(name, control.checked === false ? unchecked : control.value);
  });
}

document.documentElement.dataset.theme = preference("theme");
prefer("zone", Intl.DateTimeFormat().resolvedOptions().timeZone);
document.documentElement.classList.toggle("mac", /Mac|iPhone|iPad/.test(navigator.platform));
