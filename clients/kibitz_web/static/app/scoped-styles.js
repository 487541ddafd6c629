// Confines a game's own style sheet to its view. `@scope` would do it, but Safari 16 and Firefox ESR lack it.

/** An escape, a string, or one of the marks that give a selector its structure. */
const TOKENS = /\\.|"(?:\\.|[^"\\])*"|::|[(),&]/gs;

/**
 * Splits a list of selectors, and parts each from its pseudo-element, if it has one.
 * @param {string} list As the browser writes it, with double quotes and double colons.
 */
function selectorsOf(list) {
  const selectors = [];
  let [depth, start, pseudo] = [0, 0, -1];
  for (const { 0: token, index } of `${list},`.matchAll(TOKENS)) {
    if (token === "(" || token === ")") depth += token === "(" ? 1 : -1;
    if (depth) continue;
    if (token === "::" && pseudo < 0) pseudo = index;
    if (token !== ",") continue;
    const end = pseudo < 0 ? index : pseudo;
    selectors.push({ element: list.slice(start, end), pseudo: list.slice(end, index) });
    [start, pseudo] = [index + 1, -1];
  }
  return selectors;
}

/**
 * Only the element that is styled must be in the view, so `[data-theme="dark"] .piece` still works. A rule for the
 * whole page, which is where variables are set, goes to the view's own root. `:where` leaves specificity as it was.
 * @param {string} list @param {string} root
 */
const confined = (list, root) =>
  selectorsOf(list)
    .flatMap(({ element, pseudo }) => [
      `${element}:where(${root} *)${pseudo}`,
      ...(pseudo ? [] : [`${element}:where(html, body) :where(${root})`]),
    ])
    .join(",");

/**
 * A nested rule's `&` must mean its parent as that was written, which may be outside the view. A selector with no `&`
 * would get the confined parent put in front of it, so one stays where it decides nothing.
 * @param {CSSRule | null} rule @returns {string}
 */
function spelledOut(rule) {
  if (!rule) return "*";
  if (!(rule instanceof CSSStyleRule)) return spelledOut(rule.parentRule);
  const parent = () => `:is(${spelledOut(rule.parentRule)}):where(&, *)`;
  return rule.selectorText.replace(TOKENS, (token) => (token === "&" && rule.parentRule ? parent() : token));
}

/** Every rule, also inside `@media` and the like. @param {CSSStyleSheet | CSSRule} parent @returns {CSSRule[]} */
const rulesIn = (parent) =>
  [...("cssRules" in parent ? parent.cssRules : [])].flatMap((rule) => [rule, ...rulesIn(rule)]);

/** @param {CSSStyleSheet} sheet */
const keyframesIn = (sheet) => rulesIn(sheet).filter((rule) => rule instanceof CSSKeyframesRule);

/**
 * Animations have one set of names for the whole page, so one whose name is taken gets another. The rest keep theirs,
 * which the view's script may use.
 * @param {CSSStyleSheet} sheet @param {string} prefix
 */
function renameAnimations(sheet, prefix) {
  // A sheet from elsewhere, such as a browser extension's, cannot be read.
  const isOurs = (/** @type {CSSStyleSheet} */ { href }) => !href || href.startsWith(`${location.origin}/`);
  const others = [...document.styleSheets, ...document.adoptedStyleSheets].filter(isOurs).flatMap(keyframesIn);
  const clashing = keyframesIn(sheet).filter(({ name }) => others.some((other) => other.name === name));
  const names = clashing.map(({ name }) => name);
  const renamed = (/** @type {string} */ text) =>
    text.replace(/[\w-]+/g, (word) => (names.includes(word) ? `${prefix}-${word}` : word));
  for (const rule of clashing) rule.name = renamed(rule.name);
  for (const rule of rulesIn(sheet)) {
    const { style } = /** @type {Partial<CSSStyleRule>} */ (rule);
    // A shorthand that uses a variable is not split into its parts.
    const property = ["animation-name", "animation"].find((each) => style?.getPropertyValue(each));
    if (style && property)
      style.setProperty(property, renamed(style.getPropertyValue(property)), style.getPropertyPriority(property));
  }
}

/** Adds styles that apply only inside the elements with `data-view` set to this game's name. @param {string} css @param {string} game */
export function addScopedStyles(css, game) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  // Backwards, so that a nested rule is read before its parent is changed.
  for (const rule of rulesIn(sheet).reverse())
    if (rule instanceof CSSStyleRule) rule.selectorText = confined(spelledOut(rule), `[data-view="${game}"]`);
  renameAnimations(sheet, `view-${game}`);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
}
