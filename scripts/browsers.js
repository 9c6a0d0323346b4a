/** The oldest browsers that run the page. docs/install.md states them. */
export const OLDEST_BROWSERS = { Chrome: "120", Firefox: "125", Safari: "17.4" };
