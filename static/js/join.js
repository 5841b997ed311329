// The page that a teacher puts on screen while the class arrives.
import { render } from "../vendor/draw.js";
import { ROOT } from "./kit/api.js";
import { connection } from "./kit/connection.js";
import { watchConnection } from "./kit/connection-notice.js";
import { invitation } from "./kit/invitation.js";

const place = /** @type {HTMLElement} */ (document.getElementById("invitation"));
const draw = () => render(invitation([{ link: ROOT, lacks: "" }]), place);
draw();
connection.addEventListener("change", draw);
watchConnection();
