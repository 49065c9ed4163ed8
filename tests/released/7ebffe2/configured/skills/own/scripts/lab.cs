LabKit.Reboot();
