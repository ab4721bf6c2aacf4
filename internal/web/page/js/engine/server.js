import { Outage } from './outage.js';

const BUSY = 503;

/**
 * @param {string} body
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
export async function askServer(body, signal) {
  const headers = { 'Content-Type': 'application/json' };
  const lost = () => {
    throw new Outage('the calculator has lost touch with Savant; it will go on when Savant is running again');
  };
  const response = await fetch('api', { method: 'POST', headers, body, signal }).catch(lost);
  const text = await response.text().catch(lost);
  if (response.status === BUSY) throw new Outage('the server is busy; the calculator will try again in a moment');
  if (response.headers.get('Content-Type') !== 'application/json') throw new Error(text);
  return text;
}
