from workbench.server.entrance import enter

enter()
