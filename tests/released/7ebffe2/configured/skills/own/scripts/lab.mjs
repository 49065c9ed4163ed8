import { reboot } from "labkit";

reboot();
