import type { Cues } from './types.ts';

export const terminalCli: Cues = {
  openings: `
    kill, grep, ssh, tar, zip, unzip, compress, list, find all|every|files, run, how do i, what is … command, command,
    tail, count, squash, rebase, undo, schedule, mount, sync, install`,
  strong: `
    bash, zsh, fish shell, powershell, shell script|command|function|alias|pipeline|prompt|loop, one liner, oneliner,
    command line, terminal, awk, sed, grep, ripgrep, xargs, jq, rsync, scp, ssh, tmux, cron, crontab, cronjob,
    systemd, systemctl, journalctl, launchd, chmod, chown, sudo, lsof, netstat, iptables, ufw, tar, tarball, gzip,
    symlink, dotfiles, bashrc, zshrc, curl, wget, ffmpeg, imagemagick, openssl, kubectl, fzf, posix,
    git command|alias|rebase|hook|stash|bisect|reflog|log|history|branch|cherry, cherry pick, interactive rebase,
    squash … commit, last … commits, command to|that|for, what|which … command, disk space|usage, process … port,
    listening on port, kill … process, file|log|folder|directory older|larger|bigger|modified,
    largest|biggest … file|directory|folder, bulk|batch rename,
    rename|delete|find|move|list all|every … file|jpg|png|folder|directory|branch|container|process,
    local|merged|remote|stale branch, dangling, prune, aws cli, logrotate, nohup`,
  fair: `
    shell, cli, command, git, script, alias, pipe, stdin, stdout, stderr, recursively, directory, subdirectory, linux,
    ubuntu, debian, macos, unix, makefile, docker, container, brew, homebrew, apt, vim, pid, permissions, executable,
    environment|env variable|var, remote server|host|machine|box, commit, branch, every night|day|hour|morning|minute,
    nightly, archive, backup, back up, github actions, nginx, tab completion, subcommand, log file, pods, port, du,
    vps`,
  weak: `
    file, folder, process, server, path, run, install, disk, flag, output, deploy, ci, host, machine, print, lines`,
  files:
    /\.(sh|bash|zsh|fish|ps1|service|timer)$|(^|\/)(Makefile|\.(bash|zsh)rc)$|^(~|\/(var|etc|tmp|usr|opt|home|mnt))\//,
};
