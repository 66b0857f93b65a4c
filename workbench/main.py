from workbench.session.entrance import enter

enter()
