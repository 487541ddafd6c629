// The first click of a double click can put another control under the pointer. The second was not meant for that one.
// A control that stays but takes on another job, and so keeps the focus, says which in `data-does`.

/** @type {{control: Element | null, does?: string | null, x: number, y: number}} */
let previous = { control: null, x: -1, y: -1 };

/** @param {MouseEvent} event */
function guard(event) {
  const control = /** @type {Element} */ (event.target).closest("button, a");
  const does = control?.getAttribute("data-does");
  const box = control?.getBoundingClientRect();
  // Quick taps on two neighbouring keys count as a double click too, but the first was outside the second key.
  const covers =
    box && previous.x > box.left && previous.x < box.right && previous.y > box.top && previous.y < box.bottom;
  if (event.detail > 1 && covers && (control !== previous.control || does !== previous.does)) {
    event.preventDefault();
    event.stopPropagation();
  } else previous = { control, does, x: event.clientX, y: event.clientY };
}

export const guardDoubleClicks = () => addEventListener("click", guard, true);
