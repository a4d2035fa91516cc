// The chat page: joins the socket to the log, and loads the modules that look after the rest.

import "./citations.js";
import "./composer.js";
import * as conversation from "./conversation.js";
import { find } from "./elements.js";
import { show } from "./frames.js";
import "./gaps.js";
import { takeFiles } from "./intake.js";
import "./list.js";
import "./menu.js";
import "./progress.js";
import "./questions.js";
import "./rewind.js";
import "./shortcuts.js";
import { follow } from "./socket.js";
import "./title.js";
import { upload, uploadFolder } from "./uploads.js";
import "./workspace.js";

takeFiles({ files: upload, folder: uploadFolder, dropped: () => find("#text", HTMLElement).focus() });

conversation.onSignal("announce", (text) => (find("#announcer", HTMLElement).textContent = text));

if (conversation.id) follow(show);
else conversation.onSignal("created", () => follow(show));
