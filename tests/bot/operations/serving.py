"""`modembot serve --no-slack`, in a process of its own."""

import signal
import subprocess

from bot.operations.forwarding import RunningService
from config.settings import Settings
from tests.bot.slack.serving import clean_environment
from tests.support.command import MODEMBOT
from tests.support.slack.waiting import wait_until


class Serve:
    def __init__(self, data_dir, **environment):
        self.data_dir = data_dir
        self._environment = clean_environment() | environment
        self._output_path = data_dir.with_suffix(".output")

    @property
    def output(self):
        return self._output_path.read_text()

    def service(self, **settings):
        return RunningService.find(Settings(data_dir=self.data_dir, **{"timezone": "America/New_York"} | settings))

    def stop(self, signal_number=signal.SIGTERM):
        self.process.send_signal(signal_number)
        return self.process.wait(60)

    def __enter__(self):
        command = [MODEMBOT, "serve", "--no-slack", "--planner", "rules", "--timezone", "UTC"]
        with self._output_path.open("w") as output:
            self.process = subprocess.Popen(
                [*command, "--data-dir", self.data_dir], env=self._environment, stdout=output, stderr=output
            )
        try:
            wait_until(lambda: self.process.poll() is not None or self.service(), "serve to start", 90)
            assert self.process.poll() is None, self.output
        except BaseException:
            self.stop(signal.SIGKILL)
            raise
        return self

    def __exit__(self, *_):
        self.stop(signal.SIGKILL)
