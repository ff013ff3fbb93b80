const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const themeButton = document.getElementById("theme");

function applyTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  themeButton.textContent = isDark ? "Light" : "Dark";
  dispatchEvent(new Event("redraw"));
}

export function toggleTheme() {
  applyTheme(document.documentElement.dataset.theme !== "dark");
}

export function followSystemTheme() {
  applyTheme(darkSystem.matches);
  darkSystem.onchange = () => applyTheme(darkSystem.matches);
  themeButton.onclick = toggleTheme;
}
