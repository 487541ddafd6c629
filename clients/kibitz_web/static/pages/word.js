// Links that start Wordle on a chosen word: `#/word` makes one, and `#/word/play` opens one.

import { useLoad } from "../app/hooks.js";
import { linkTo, publicBase } from "../app/links.js";
import { html, useState } from "../app/preact.js";
import { inPlainWords, setGameWording } from "../app/refusals.js";
import { go, href, redirect } from "../app/router.js";
import { createRoom, heldSeats, holdSeat } from "../app/seats.js";
import { client, gameNamed } from "../app/server.js";
import { LanguageField } from "../games/wordle/language-field.js";
import { useSettled } from "../games/wordle/settled.js";
import { refusals } from "../games/wordle/wording.js";
import { BusyButton } from "../ui/busy-button.js";
import { LinkField } from "../ui/copy.js";
import { Field, Form, Switch } from "../ui/fields.js";
import { Heading, Loaded } from "../ui/states.js";

const NOT_KNOWN = "That word is not in the dictionary. Turn on “Allow any word” to use it anyway.";

/** @param {string} word */
const encode = (word) => btoa(String.fromCharCode(...new TextEncoder().encode(word)));

/** The options that a link stands for. @param {Json} link */
const optionsOf = ({ code = "", language, any }) => ({ code, language, any_answer: Boolean(any) });

/** Where this browser has played the link already, if that room is still there. @param {string} wordLink */
async function earlierGame(wordLink) {
  const seat = heldSeats().find((held) => held.wordLink === wordLink);
  if (!seat) return undefined;
  try {
    const { room } = await client.request("GET", `/api/rooms/${seat.room}`);
    // A later round has another word.
    return room.round === 1 ? href(`room/${seat.room}`) : href(`replay/${seat.room}`, { round: 1 });
  } catch (error) {
    if (/** @type {Json} */ (error).code === "unknown_room") return undefined;
    throw error;
  }
}

/** @param {{link: Json}} props */
function OpenLink({ link }) {
  setGameWording(refusals);
  const options = optionsOf(link);
  // A code may come with or without its padding, and with a space or a dash for a plus.
  const wordLink = [options.code.replace(/[ -]/g, "+").replace(/_/g, "/").replace(/=/g, ""), link.language].join();
  const start = async () => href(`room/${holdSeat({ ...(await createRoom("wordle", { options })), wordLink }).room}`);
  const open = async () => redirect((await earlierGame(wordLink)) ?? (await start()));
  return html`<${Loaded} from=${useLoad(open, [wordLink])} text="Setting up the word…" />`;
}

function MakeLink() {
  setGameWording({ ...refusals, unknown_word: NOT_KNOWN });
  const [word, setWord] = useState("");
  const [language, setLanguage] = useState(/** @type {string | undefined} */ (undefined));
  const [anyWord, setAnyWord] = useState(false);
  const [asked, setAsked] = useState(0);
  // The server has no dictionary for a language that is chosen here.
  const any = anyWord || language ? 1 : undefined;
  const typed = word.trim().normalize("NFKC");
  // The small letter for I depends on the language, which only the server may know.
  const parts = { code: encode(/[Iİ]/.test(typed) ? typed : typed.toLowerCase()), language, any };

  const make = async () => {
    if (!asked) return "";
    // The server decides, so a friend never gets a link that will not open.
    await client.delete(await client.create("wordle", { options: optionsOf(parts) }));
    return any ? linkTo("word/play", parts) : `${publicBase()}?code=${encodeURIComponent(parts.code)}`;
  };
  // Once it has been asked for, the link follows the form, so it is never that of an earlier word.
  const { value: link, error } = useSettled(make, [asked, typed, language, any]);
  const challenge = async () => go(href(`challenge/${await client.createChallenge("wordle", optionsOf(parts))}`));

  return html`<div class="narrow">
    <${Heading} title="Set a word for a friend">
      ${language ? "Pick 2 to 10 letters, and send the link." : "Pick five letters, and send the link. For another length, choose a language."}
    <//>
    <div class="card stack">
      <${Form}
        submit="Make the link"
        onSubmit=${async () => setAsked(asked + 1)}
        beside=${html`<${BusyButton} onClick=${challenge}>Make a challenge link<//>`}
      >
        <${Field} label="Word" required maxlength="60" dir="auto" autocapitalize="none" value=${word} onChange=${setWord} />
        <${LanguageField} game=${gameNamed("wordle")} none="This server's own" value=${language} onChange=${setLanguage} />
        ${
          !language &&
          html`<${Switch}
            label="Allow any word"
            hint="Such as a name, which the dictionary lacks."
            value=${anyWord}
            onChange=${setAnyWord}
          />`
        }
      <//>
      ${error && html`<p class="problem" role="alert">${inPlainWords(error)}</p>`}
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
export default ({ id, params }) => (id === "play" ? html`<${OpenLink} link=${params} />` : html`<${MakeLink} />`);
