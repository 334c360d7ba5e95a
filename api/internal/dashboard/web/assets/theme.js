// The theme follows the system. A choice of the other one is kept, until the two agree again.
import { byID } from "./dom.js";

const stored = "forge.theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (system.matches ? "dark" : "light");

/** @param {string} theme */
function apply(theme) {
  document.documentElement.dataset.theme = theme;
  byID("theme").ariaPressed = String(theme === "dark");
}

const follow = () => apply(localStorage.getItem(stored) ?? systemTheme());

byID("theme").onclick = () => {
  const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  if (other === systemTheme()) localStorage.removeItem(stored);
  else localStorage.setItem(stored, other);
  apply(other);
};
system.addEventListener("change", follow);
follow();
