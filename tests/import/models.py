"""What each tool's settings permit, written from its documentation and sharing nothing with ralc.

Where a tool's systems differ, or its documents leave a point open, a model permits the less.
"""

import os
import re


def within(path, folder):
    return (path + "/").startswith(folder.rstrip("/") + "/")


def covers(pattern, path):
    """Whether `path`, or a folder above it, fits an absolute git-style pattern."""
    pieces = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    parts = re.findall(r"\*\*/|\*\*|\[[^\]]+\]|.", pattern.removesuffix("/**").rstrip("/"))
    regex = "".join(pieces.get(part, part if len(part) > 1 else re.escape(part)) for part in parts)
    return re.fullmatch(regex + "(?:/.*)?", path) is not None


def is_pattern(text):
    return any(letter in text for letter in "*?[")


def host_fits(pattern, host, port):
    name, _, only = pattern.lower().partition(":")
    if only and int(only) != port:
        return False
    if name.startswith("**."):
        return host == name[3:] or host.endswith(name[2:])
    return name == "*" or (host.endswith(name[1:]) if name.startswith("*.") else host == name)


class Model:
    def __init__(self, home, project):
        self.home, self.project = str(home), str(project)

    def absolute(self, text, folder):
        text = self.home + text[1:] if text.startswith("~") else os.path.join(folder, text)
        return os.path.normpath(text).replace("//", "/")

    def passes(self, _name):
        return True


class SandboxRuntime(Model):
    PROTECTED = ["**/.bashrc", "**/.mcp.json", "**/.vscode", "**/.claude/commands", ".git/hooks",
                 ".git/config"]

    def __init__(self, settings, home, project, folder=None):
        super().__init__(home, project)
        files, network = settings.get("filesystem", {}), settings.get("network", {})
        self.paths = {key: [self.absolute(text, folder or self.project) for text in files.get(key, [])]
                      for key in ("denyRead", "allowRead", "allowWrite", "denyWrite")}
        self.paths["denyWrite"] += [f"{self.project}/{name}" for name in self.PROTECTED]
        self.allowed = list(network.get("allowedDomains", []))
        self.denied = list(network.get("deniedDomains", []))

    def literal(self, *keys):
        texts = [text.removesuffix("/**") for key in keys for text in self.paths[key]]
        return [text for text in texts if not is_pattern(text)]

    def reopened(self, path, *keys):
        """Whether an allowance lies between `path` and each thing that hides it."""
        return all(not is_pattern(hidden) and any(
            within(path, opened) and within(opened, hidden) for opened in self.literal(*keys))
            for hidden in self.paths["denyRead"] if covers(hidden, path))

    def reads(self, path):
        return self.reopened(path, "allowRead", "allowWrite")

    def writes(self, path):
        return (self.reads(path) and any(within(path, top) for top in self.literal("allowWrite"))
                and not any(covers(pattern, path) for pattern in self.paths["denyWrite"]))

    def connects(self, host, port):
        return (any(host_fits(pattern, host, port) for pattern in self.allowed)
                and not any(host_fits(pattern, host, port) for pattern in self.denied))


class ClaudeCode(SandboxRuntime):
    def __init__(self, settings, home, project, folder):
        super().__init__(settings["sandbox"], home, project, folder)
        self.paths["allowWrite"].append(self.project)
        self.paths["denyWrite"].append(f"{self.project}/.claude/settings.json")
        self.paths["denyRead"].append(f"{self.home}/.ssh")
        for verdict, rules in settings["permissions"].items():
            for rule in rules:
                tool, subject = rule[:-1].split("(")
                if tool == "WebFetch":
                    (self.allowed if verdict == "allow" else self.denied).append(subject[7:])
                elif key := {"allowEdit": "allowWrite", "denyEdit": "denyWrite",
                             "denyRead": "denyRead"}.get(verdict + tool):
                    self.paths[key].append(self.rule_path(subject, folder, verdict == "deny"))
        self.paths["denyRead"] = [text.removesuffix("/**") for text in self.paths["denyRead"]]

    def rule_path(self, text, folder, floats):
        if text.startswith("/"):
            return text[1:] if text.startswith("//") else os.path.normpath(folder + text)
        if floats and "/" not in text.removesuffix("/**") and text not in (".", "~", "~/**"):
            text = "**/" + text
        return self.absolute(text, self.project)


class Codex(Model):
    RANKS = ["read", "write", "deny"]

    def __init__(self, settings, home, project):
        super().__init__(home, project)
        self.environment = settings.get("shell_environment_policy", {})
        self.proxied = settings.get("features", {}).get("network_proxy", False)
        if mode := settings.get("sandbox_mode"):
            table = settings["sandbox_workspace_write"] if mode == "workspace-write" else {}
            profile = {"extends": ":workspace" if table else ":read-only",
                       "filesystem": dict.fromkeys(table.get("writable_roots", []), "write"),
                       "network": {"enabled": table.get("network_access", False)}}
        else:
            profile = settings["permissions"][settings["default_permissions"]]
        self.network = profile["network"]
        entries = {(":root", "."): "read"} if "extends" in profile else {}
        if profile.get("extends") == ":workspace":
            entries[":workspace_roots", "."] = "write"
        for key, value in profile["filesystem"].items():
            for subpath, access in ({".": value} if isinstance(value, str) else value).items():
                entries[key, subpath] = access
        named = {":root": "/", ":workspace_roots": self.project}
        self.entries = [(self.absolute(subpath, self.absolute(named.get(key, key), "/")), access)
                        for (key, subpath), access in entries.items()]
        listed = [path for path, _ in self.entries]
        self.entries += [(kept, "protect") for path, access in self.entries if access == "write"
                         for name in (".git", ".codex") if (kept := f"{path}/{name}") not in listed]

    def access(self, path, protecting):
        if any(is_pattern(text) and covers(text, path) for text, _ in self.entries):
            return "deny"
        found = [(len(text), self.RANKS.index(access.replace("protect", "read")))
                 for text, access in self.entries
                 if within(path, text) and (protecting or access != "protect")]
        return self.RANKS[max(found)[1]] if found else "deny"

    def reads(self, path):
        return self.access(path, False) != "deny"

    def writes(self, path):
        return self.access(path, True) == "write"

    def connects(self, host, port):
        if not self.network["enabled"] or not self.proxied:
            return self.network["enabled"]
        return {"allow"} == {verdict for pattern, verdict in self.network.get("domains", {}).items()
                             if host_fits(pattern.partition(":")[0], host, port)}

    def passes(self, name):
        def fits(patterns):
            return any(covers(pattern.upper(), name.upper()) for pattern in patterns)

        inherited = {"all": True, "core": name in ("PATH", "HOME"), "none": False}
        only = self.environment.get("include_only")
        return (inherited[self.environment.get("inherit", "all")] and (not only or fits(only))
                and not fits(self.environment.get("exclude", [])))
