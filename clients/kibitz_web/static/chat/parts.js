// What a room's page loads once its room has chat or a delay.

export { AfterDelay } from "./after-delay.js";
export { Chat, ChatButton } from "./panel.js";
export { ReadOnlyChat } from "./read-only.js";
