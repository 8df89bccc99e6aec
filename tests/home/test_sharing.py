"""Launches that use one own home at the same time."""

import random
import time

from own_home import OwnHomeTest
from sandbox import on_each

COUNT = "for d in ~ ~/.cargo/registry /tmp; do flock $d/lock sh -c 'n=$(cat $0/n || echo 0); " \
        "echo $((n + 1)) >$0/new; mv $0/new $0/n' $d 2>/dev/null || exit; done"
COUNTS = "cat ~/n ~/.cargo/registry/n /tmp/n"


@on_each(users=("user",))
class Sharing(OwnHomeTest):
    def many(self, count, script):
        options = self.as_user()
        self.as_user = lambda: options  # Files come and go while launches run.
        return [self.popen(self.launch_line("sh", "-c", script)) for _ in range(count)]

    def test_fifty_launches_share_files_and_locks(self):
        launches = self.many(50, f"echo ready; read go; {COUNT}")
        for launch in launches:
            self.assertEqual(launch.stdout.readline(), b"ready\n")
        for launch in launches:
            launch.stdin.close()
        self.assertEqual([(each.stderr.read(), each.wait()) for each in launches], [(b"", 0)] * 50)
        self.assertEqual(self.sh(COUNTS), "50\n50\n50\n")

    def test_killing_launches_at_random_corrupts_nothing(self):
        dice = random.Random(16)
        survivors = []
        for _ in range(25):
            survivors += self.many(1, COUNT)
            victim, = self.many(1, "while :; do echo >~/.cargo/registry/junk; sleep 0.01; done")
            time.sleep(dice.uniform(0, 0.03))
            victim.kill()
        self.assertEqual([(each.stderr.read(), each.wait()) for each in survivors], [(b"", 0)] * 25)
        self.assertEqual(self.sh(COUNTS), "25\n25\n25\n")

    def test_a_command_that_replaces_everything_with_links_harms_no_other(self):
        before = self.hosts_files()
        vandal = self.waiting(f"""while :; do
            for name in .gitconfig .config/git .config .cargo/registry .cargo .cache src/app src; do
                mv -T ~/$name ~/gone$((n += 1)) && ln -s {self.outside} ~/$name
            done 2>/dev/null; sleep 0.01; done""")
        vandal.stdin.close()
        for launch in self.many(8, "cat ~/.gitconfig ~/.config/git/ignore ~/.cargo/registry/old/*"):
            self.assertEqual(launch.stdout.read().count(b"host "), 3, launch.stderr.read())
        self.eventually((self.own() / ".cache").is_symlink)
        vandal.kill()
        self.assertEqual(list(self.outside.iterdir()), [])
        self.assertEqual(self.hosts_files(), before)

    def test_stacks_that_share_a_state_cannot_move_each_others_mounts(self):
        state = ("--state", self.root / "state")
        remove = "mv ~/{0}/* ~/moved; mv ~/{0} ~/moved; rm -rf ~/{0}; echo 1 >~/{0}.tried"
        look = "; cat ~/{0}/app/file; pwd -P"
        launches = []
        for mine, theirs in (("src", "work"), ("work", "src")):
            self.project = self.home / mine / "app"
            self.write("file", f"{mine}\n")
            self.policy()
            launches.append(self.waiting(
                f"({remove.format(theirs)}) 2>/dev/null; echo; read go{look.format(mine)}", state))
        for launch in launches:
            print(file=launch.stdin, flush=True)
            launch.stdout.readline()
        for launch, mine in zip(launches, ("src", "work")):
            self.assertEqual(self.finish(launch), f"{mine}\n{self.home}/{mine}/app\n")
            self.assertTrue((self.root / f"state/home/{mine}.tried").exists())
