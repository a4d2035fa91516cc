// The person's time zone, which goes with each message so that the model knows their date.

/** An IANA name, or undefined if the browser does not know it. */
export function timeZone() {
  const name = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return name === "Etc/Unknown" ? undefined : name;
}
