// The person's time zone. A cookie has the server show times in it, and it goes with each message so that the model knows their date.

/** An IANA name, or undefined if the browser does not know it. */
export function timeZone() {
  const name = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return name === "Etc/Unknown" ? undefined : name;
}

const stored = () => /(?:^|; )werkbank_zone=([^;]*)/.exec(document.cookie)?.[1] ?? "UTC";
const rendered = stored();
const path = document.documentElement.dataset.base || "/";
document.cookie = `werkbank_zone=${timeZone() ?? "UTC"}; path=${path}; max-age=31536000; samesite=lax`;

/** Whether the page was made for another zone: on a first visit, or after a journey. */
export const zoneChanged = stored() !== rendered;

if (zoneChanged && document.querySelector("[data-shows-times]")) location.reload();
