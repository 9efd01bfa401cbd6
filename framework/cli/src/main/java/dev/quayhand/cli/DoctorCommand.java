package dev.quayhand.cli;

import dev.quayhand.cli.doctor.Doctor;
import dev.quayhand.cli.doctor.Finding;
import dev.quayhand.cli.message.Json;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "doctor",
        description = {
            "Checks the connection, the rights, the side queues and how messages are encoded.",
            "It disturbs no message and creates nothing. Run it with the worker's own credential."
        },
        footer = """

                Example:
                  quayhand doctor orders""")
final class DoctorCommand extends BaseCommand {
    @Parameters(paramLabel = "QUEUE", description = QUEUE)
    String queue = "";

    @Mixin
    final FormatOption format = new FormatOption();

    @Override
    public Integer call() {
        List<Finding> findings = Doctor.examine(context().target(queue));
        for (Finding finding : findings) {
            terminal()
                    .print(
                            format.isJson()
                                    ? Json.object()
                                            .put("check", finding.check())
                                            .put("status", finding.status().label())
                                            .put("detail", finding.detail())
                                            .toString()
                                    : "%-4s  %-12s  %s"
                                            .formatted(finding.status().label(), finding.check(), finding.detail()));
        }
        return findings.stream().anyMatch(finding -> finding.status() == Finding.Status.FAIL) ? Exit.FAILED : Exit.OK;
    }
}
