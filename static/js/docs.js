// Swagger UI on /docs, with nothing fetched from another host.
import { ROOT } from "./kit/api.js";

/** @type {any} */ (window).SwaggerUIBundle({
  url: new URL("openapi.json", ROOT).href,
  dom_id: "#swagger",
  deepLinking: true,
  tryItOutEnabled: true,
  defaultModelsExpandDepth: 0,
  validatorUrl: null,
});
