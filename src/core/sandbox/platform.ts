export const isMac = () => process.platform === 'darwin';
