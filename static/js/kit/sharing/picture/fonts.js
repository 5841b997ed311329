// The page's fonts, packed into a saved picture so that it looks the same on any computer.

const WAIT_MS = 3000;

/** @type {(sheet: CSSStyleSheet | null) => CSSFontFaceRule[]} */
const facesIn = (sheet) =>
  [...(sheet?.cssRules ?? [])].flatMap((rule) => {
    if (rule instanceof CSSImportRule) return facesIn(rule.styleSheet);
    return rule instanceof CSSFontFaceRule ? rule : [];
  });

/** @param {string} family */
const unquoted = (family) => family.replace(/["']/g, "");

/** Whether the page has used this face. @param {CSSFontFaceRule} rule */
function isLoaded({ style }) {
  const names = ["font-family", "font-style", "font-weight", "unicode-range"];
  const wanted = names.map((name) => unquoted(style.getPropertyValue(name)));
  return [...document.fonts].some(
    (face) =>
      face.status === "loaded" &&
      [unquoted(face.family), face.style, face.weight, face.unicodeRange].every(
        (value, index) => !wanted[index] || value === wanted[index],
      ),
  );
}

/** @type {(blob: Blob) => Promise<unknown>} */
const dataUrl = (blob) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.readAsDataURL(blob);
  });

/** The rule with its file inside it. The file comes from the cache, so no server is needed. @param {CSSFontFaceRule} rule */
async function packed({ cssText, style, parentStyleSheet }) {
  const source = style.getPropertyValue("src");
  const file = new URL(
    source.match(/url\("?([^")]+)/)?.[1] ?? "",
    parentStyleSheet?.href ?? location.href,
  );
  const font = await fetch(file, { cache: "force-cache", signal: AbortSignal.timeout(WAIT_MS) });
  return cssText.replace(source, `url(${await dataUrl(await font.blob())})`);
}

/**
 * CSS for the fonts that `markup` names. One that cannot be had is left to the viewer's own fonts.
 * @param {string} markup
 */
export async function fontsFor(markup) {
  const rules = [...document.styleSheets]
    .flatMap(facesIn)
    .filter(isLoaded)
    .filter(({ style }) => markup.includes(unquoted(style.getPropertyValue("font-family"))));
  return (await Promise.all(rules.map((rule) => packed(rule).catch(() => "")))).join("\n");
}
