// The sandbox on macOS. It starts from nothing, and allows what Anthropic's sandbox-runtime does, which runs on Macs daily.
// What goes beyond that says why. Of the rules that match, the last decides.
import { isWithin } from '../text/paths.ts';
import { type Bounds, foldersBetween } from './bounds.ts';
import type { Loopback } from './macos.ts';
import { KEYCHAINS } from './secrets.ts';

type Network = 'open' | Loopback;

/** Without `kern.procargs2`, which holds other processes' environments. */
const SYSTEM_FACTS = {
  'sysctl-name-prefix': 'hw. machdep. net.routetable. kern.max kern.os kern.proc. kern.tcsm_',
  'sysctl-name':
    'kern.argmax kern.bootargs kern.boottime kern.hostname kern.ngroups kern.secure_kernel kern.usrstack64 kern.version kern.willshutdown security.mac.lockdown_mode_state sysctl.proc_cputype sysctl.proc_translated vm.loadavg',
};

const SERVICES = [
  'logd system.logger system.notification_center distributed_notifications@Uv3 PowerManagement.control',
  'system.opendirectoryd.libinfo system.opendirectoryd.membership bsd.dirhelper',
  'fonts FontObjectsServer audio.systemsoundserver lsd.mapdb coreservices.launchservicesd',
  'SecurityServer securityd.xpc',
  // Beyond it: watchers of files, and HTTP clients that crash if they can't look up the system's proxy.
  'FSEvents SystemConfiguration.configd',
].join(' ');

/** Go checks certificates through this, which can fetch addresses for its caller. */
const TRUST_SERVICE = 'trustd.agent';
const NETWORK_SERVICES = `${TRUST_SERVICE} ocspd networkd dnssd.service SystemConfiguration.DNSConfiguration`;

const filters = (kind: string, values: readonly string[]) => values.map((each) => `(${kind} ${JSON.stringify(each)})`);

/** A rule with no filter would match everything, so there is none. */
const rule = (head: string, matches: readonly string[]) =>
  matches.length > 0 ? [`(${head} ${matches.join(' ')})`] : [];

const services = (names: string) =>
  rule(
    'allow mach-lookup',
    filters(
      'global-name',
      names.split(' ').map((name) => `com.apple.${name}`),
    ),
  );

const SYSTEM = [
  '(allow process-exec process-fork)',
  '(allow process-info* (target same-sandbox))',
  '(allow signal (target same-sandbox))',
  '(allow mach-priv-task-port (target same-sandbox))',
  '(allow ipc-posix-shm ipc-posix-sem user-preference-read distributed-notification-post iokit-get-properties)',
  ...rule('allow iokit-open', [
    ...filters('iokit-registry-entry-class', ['IOSurfaceRootUserClient', 'RootDomainUserClient']),
    ...filters('iokit-user-client-class', ['IOSurfaceSendRight']),
  ]),
  ...rule(
    'allow sysctl-read',
    Object.entries(SYSTEM_FACTS).flatMap(([kind, names]) => filters(kind, names.split(' '))),
  ),
  '(allow sysctl-write (sysctl-name "kern.tcsm_enable"))',
  ...services(SERVICES),
  '(allow system-socket (require-all (socket-domain AF_SYSTEM) (socket-protocol 2)))',
  '(allow pseudo-tty)',
  ...rule('allow file-write* file-ioctl', [
    ...filters(
      'literal',
      'null zero random urandom stdout stderr tty ptmx dtracehelper'.split(' ').map((name) => `/dev/${name}`),
    ),
    '(regex #"^/dev/(fd/|ttys)")',
  ]),
];

/** The arguments before a command that make `sandbox-exec` run it within `bounds`. */
export function seatbelt(bounds: Bounds, network: Network): string[] {
  const profile = ['(version 1)', '(deny default)', ...SYSTEM, ...fileRules(bounds), ...networkRules(bounds, network)];
  return ['-p', profile.join('\n')];
}

function fileRules({ writable, guarded, hidden, readable }: Bounds): string[] {
  const below = (head: string) => (path: string) => ({ path, rules: rule(head, filters('subpath', [path])) });
  const leading = (tops: readonly string[], paths: readonly string[]) => [
    ...new Set(tops.flatMap((top) => paths.flatMap((path) => (isWithin(top, path) ? foldersBetween(top, path) : [])))),
  ];
  const places = [
    ...writable.map(below('allow file-read* file-write*')),
    ...guarded.map(below('deny file-write*')),
    ...hidden.map(below('deny file-read* file-write*')),
    ...readable.map(below('allow file-read*')),
  ];
  const barred = [...guarded, ...hidden];
  const holders = writable.filter((top) => barred.some((path) => isWithin(top, path)));
  return [
    '(allow file-read*)',
    // What is said of a folder gives way to what is said of something in it.
    ...places.sort((a, b) => a.path.length - b.path.length).flatMap(({ rules }) => rules),
    // A path is resolved through each folder on its way, and some tools list those too.
    '(allow file-read-metadata (vnode-type DIRECTORY))',
    ...rule('allow file-read*', filters('literal', leading(hidden, [...writable, ...readable]))),
    // Rules go by path, so a folder that was moved would take what it holds out from under them.
    ...rule('deny file-write-unlink', filters('literal', [...holders, ...leading(writable, barred)])),
    // The Keychain's library keeps a database of its own there.
    ...(writable.some((path) => path.endsWith(`/${KEYCHAINS}`))
      ? ['(allow file-write* (regex #"^/private/var/folders/[^/]+/[^/]+/C/mds(/|$)"))']
      : []),
  ];
}

function networkRules({ writable }: Bounds, network: Network): string[] {
  const sockets = (end: string) => filters('subpath', writable).map((folder) => `(${end} unix-socket ${folder})`);
  return [
    // Other programs' sockets, such as Docker's, lead out of the sandbox.
    '(allow system-socket (socket-domain AF_UNIX))',
    ...rule('allow network-bind network-inbound', ['(local ip "*:*")', ...sockets('local')]),
    ...rule('allow network-outbound', sockets('remote')),
    ...(network === 'open'
      ? [
          '(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))',
          ...services(NETWORK_SERVICES),
        ]
      : [
          '(allow network-outbound (remote ip "localhost:*"))',
          ...rule(
            'deny network-outbound',
            filters(
              'remote ip',
              network.closedPorts.map((port) => `localhost:${port}`),
            ),
          ),
          ...(network.hasProxy ? services(TRUST_SERVICE) : []),
        ]),
  ];
}
