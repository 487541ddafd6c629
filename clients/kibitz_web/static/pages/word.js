// Links that start Wordle on a chosen word: `#/word` makes one, and `#/word/play` opens one.

import { useLoad } from "../app/hooks.js";
import { publicBase } from "../app/links.js";
import { html, useState } from "../app/preact.js";
import { href, redirect } from "../app/router.js";
import { createRoom } from "../app/seats.js";
import { client } from "../app/server.js";
import { LinkField } from "../ui/copy.js";
import { Field, Form } from "../ui/fields.js";
import { Heading, Loaded } from "../ui/states.js";

/** @param {string} word */
const encode = (word) => btoa(String.fromCharCode(...new TextEncoder().encode(word)));

/** @param {{code: string}} props */
function OpenLink({ code }) {
  const open = async () => redirect(href(`room/${(await createRoom("wordle", { options: { code } })).room}`));
  return html`<${Loaded} from=${useLoad(open, [code])} text="Setting up the word…" />`;
}

function MakeLink() {
  const [word, setWord] = useState("");
  const [link, setLink] = useState("");
  const make = async () => {
    setLink("");
    const code = encode(word.trim().normalize("NFKC").toLowerCase());
    // The server's dictionary decides, so a friend never gets a link that will not open.
    await client.delete(await client.create("wordle", { options: { code } }));
    setLink(`${publicBase()}?code=${encodeURIComponent(code)}`);
  };
  return html`<div class="narrow">
    <${Heading} title="Set a word for a friend">Pick five letters, and send the link.<//>
    <div class="card stack">
      <${Form} submit="Make the link" onSubmit=${make}>
        <${Field} label="Word" required autocapitalize="none" value=${word} onChange=${setWord} />
      <//>
      ${
        link &&
        html`<${LinkField}
          label="Word link"
          link=${link}
          hint="It hides the word from a glance only. A challenge link hides it for good."
        />`
      }
    </div>
  </div>`;
}

/** @param {PageProps} props */
export default ({ id, params }) =>
  id === "play" ? html`<${OpenLink} code=${params.code ?? ""} />` : html`<${MakeLink} />`;
