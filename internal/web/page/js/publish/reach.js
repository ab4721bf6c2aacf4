const THIS_MACHINE = /^(127\.[\d.]+|0\.0\.0\.0|\[::1?\]|(.*\.)?localhost)$/;
const THIS_NETWORK = /^((10|192\.168|172\.(1[6-9]|2\d|3[01])|169\.254)\.[\d.]+|\[f[cde].*\]|.*\.(local|lan|internal|home\.arpa)|[^.[]+)$/;

/**
 * @param {string} link
 * @returns {string} where alone it works, or "" if it works anywhere
 */
export function reachOf(link) {
  const { protocol, hostname } = new URL(link);
  if (!protocol.startsWith('http') || THIS_MACHINE.test(hostname)) return 'on this machine';
  return THIS_NETWORK.test(hostname) ? 'on this network' : '';
}
