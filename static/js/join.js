// The page that a teacher puts on screen while the class arrives.
import { render } from "../vendor/draw.js";
import { invitation } from "./kit/sharing/invitation.js";
import { ROOT } from "./kit/transport/api.js";
import { connection } from "./kit/transport/connection.js";
import { watchConnection } from "./kit/transport/connection-notice.js";

const place = /** @type {HTMLElement} */ (document.getElementById("invitation"));
const draw = () => render(invitation([{ link: ROOT, lacks: "" }]), place);
draw();
connection.addEventListener("change", draw);
watchConnection();
