import { useLoad } from "../app/hooks.js";
import { html, useState } from "../app/preact.js";
import { go, href, redirect } from "../app/router.js";
import { client } from "../app/server.js";
import { Field, Form } from "../ui/fields.js";
import { Heading, Loaded } from "../ui/states.js";

const NOT_A_ROOMS =
  "No room has that code. If it is from your other device, type it under You: the person at the top of this page.";

/** A code from "Use another device" looks like a seat's, so only the server can tell that it is none. @param {string} code */
async function invitation(code) {
  const { room, invite, seat, token } = await client.lookUpCode(code).catch((error) => {
    throw error.code === "unknown_code" && code.replace(/[\W_]/g, "").length === 8 ? new Error(NOT_A_ROOMS) : error;
  });
  return href(`room/${room}`, { invite, seat, token });
}

export function CodeForm() {
  const [code, setCode] = useState("");
  return html`<div class="code-form">
    <${Form} submit="Join" onSubmit=${async () => go(await invitation(code))}>
      <${Field}
        label="Room code"
        required
        autocapitalize="characters"
        spellcheck=${false}
        value=${code}
        onChange=${setCode}
      />
    <//>
  </div>`;
}

/** @param {PageProps} props */
export default function Join({ id }) {
  const found = useLoad(async () => id && redirect(await invitation(decodeURIComponent(id))), []);
  if (id) return html`<${Loaded} from=${found} />`;
  return html`<div class="narrow">
    <${Heading} title="Join a room">Type the code that the host read out, or that is on the big screen.<//>
    <div class="card"><${CodeForm} /></div>
  </div>`;
}
