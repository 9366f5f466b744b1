"""A strict stand-in for Slack on the loopback interface. Tests start from `fake.FakeSlack`."""
