// Swagger UI on /docs, with nothing fetched from another host.
import { ROOT } from "./kit/transport/api.js";

/** Swagger puts a link inside each operation's button, where a screen reader cannot use it. */
const plainPaths = (/** @type {any} */ { React }) => ({
  components: {
    DeepLink: (/** @type {any} */ { text }) => React.createElement("span", null, text),
  },
});

/** What Swagger's markup lacks, by selector. */
const MISSING = {
  "#swagger main": { role: "region", "aria-label": "Operations" },
  ".opblock-tag": { "aria-level": "2" },
  "h4, h5": { "aria-level": "3" },
  ".opblock-body pre": { tabindex: "0" },
  ".body-param__text": { "aria-label": "Request body" },
  ".opblock-body select:not([aria-label])": { "aria-label": "Value" },
};

const swagger = /** @type {Element} */ (document.getElementById("swagger"));
new MutationObserver(() => {
  for (const [selector, attributes] of Object.entries(MISSING)) {
    for (const element of swagger.querySelectorAll(selector)) {
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    }
  }
}).observe(swagger, { childList: true, subtree: true });

/** @type {any} */ (window).SwaggerUIBundle({
  url: new URL("openapi.json", ROOT).href,
  domNode: swagger,
  deepLinking: true,
  tryItOutEnabled: true,
  defaultModelsExpandDepth: 0,
  validatorUrl: null,
  syntaxHighlight: { activated: false }, // its colors are too faint
  plugins: [plainPaths],
});
