// Small notes that the page can do without, since a browser may refuse storage. Saved work is in saved/.

/**
 * @param {'localStorage' | 'sessionStorage'} area
 * @param {string} key
 * @param {unknown} value
 */
export function remember(area, key, value) {
  try {
    window[area].removeItem(`savant.${key}`); // so that no older value outlives a failure
    window[area].setItem(`savant.${key}`, JSON.stringify(value));
  } catch {
    // The address still holds the state.
  }
}

/**
 * @param {'localStorage' | 'sessionStorage'} area
 * @param {string} key
 * @returns {any} null if there is none
 */
export function recall(area, key) {
  try {
    return JSON.parse(window[area].getItem(`savant.${key}`) ?? 'null');
  } catch {
    return null;
  }
}
